/** Corrects "teh", but not in a block's random id. */
export const fixTypo = (text: string) =>
  text.replace(/\d{14}-\w{7}|teh/g, (found) => (found === "teh" ? "the" : found));
