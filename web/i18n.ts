export type Language = "en" | "zh";

let language: Language = "en";

/** Takes a locale such as SiYuan's `zh_CN` or a browser's `zh-TW`. */
export function setLanguage(locale: string): void {
  language = locale.toLowerCase().startsWith("zh") ? "zh" : "en";
}

export function currentLanguage(): Language {
  return language;
}

/** How all that a user reads is worded. Both wordings stand where they are used, so neither can be missing. */
export function t(en: string, zh: string): string {
  return language === "zh" ? zh : en;
}

export function localText(text: { en: string; zh: string }): string {
  return t(text.en, text.zh);
}

export function localMessage(diagnostic: { message: string; messageZh: string }): string {
  return t(diagnostic.message, diagnostic.messageZh);
}
