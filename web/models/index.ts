import "./models.css";

export { FirstRun } from "./first-run";
export { ProxyOffer } from "./proxy-offer";
export { findModel } from "./servers";
export { ModelSettings } from "./settings";
