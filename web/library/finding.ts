// A bundle of its own, which comes with the first list of skills.
export { setLanguage } from "../i18n";
export { KeptList } from "./kept";
export { optionsFor } from "./options";
export { searchSkills } from "./search";
