// SiYuan hands formulas and diagrams to libraries that can run code and load pictures. The engine has filtered them
// already, but by another Markdown parser than Lute, and the two may disagree on where a fence begins.

const ENTITY = /&#?\w+;/;
const ADDRESS = /[/\\]{2}|\b(https?|ftp|file|data|blob|javascript|siyuan):\S|url\s*\(|image-set|@import/i;

const TEX_COMMANDS =
  /\\(@|html|(includegraphics|href|url|[gex]?def|(future)?let|(new|renew|provide)command|expandafter|noexpand|TextOrMath)(?![a-z]))/i;

const MERMAID_HARMLESS = /<br\s*\/?>|<<[\w ]+>>/gi;
const MERMAID_MARKUP = /<[a-z!/?]|%%\s*\{|^\s*---|@\s*\{|!\[|\$\$|\\(?!n)|\bzenuml\b|\$(link|sprite)/i;
const MERMAID_ACTIONS = /(^|;)\s*(click|links?|callback|properties|details)\s+[^\s=&.-]/im;

const CHART_KEYS = /^(link|sublink|image|extraCssText|transform|environment|.*texture|__proto__)$/i;

/** The source to draw, or undefined when it must be shown as code. */
export function drawable(kind: string, source: string): string | undefined {
  if (ENTITY.test(source)) return undefined;
  if (kind === "math") return TEX_COMMANDS.test(source) ? undefined : withoutTags(source);
  const safe = (kind === "mermaid" && isPlainDiagram(source)) || (kind === "echarts" && isPlainChart(source));
  return safe ? source : undefined;
}

/** SiYuan shows KaTeX's error messages, which quote the formula, as HTML. To TeX the added space means nothing. */
function withoutTags(formula: string): string {
  return formula.includes(">") ? formula.replace(/<(?=[a-z\\%{}/!?])/gi, "< ") : formula;
}

function isPlainDiagram(source: string): boolean {
  const text = source.replace(MERMAID_HARMLESS, " ");
  return ![ADDRESS, MERMAID_MARKUP, MERMAID_ACTIONS].some((pattern: RegExp) => pattern.test(text));
}

function isPlainChart(source: string): boolean {
  const isActive = (text: string): boolean =>
    /<[a-z!/?{]|<$|image:/i.test(text) || ADDRESS.test(text.replace(/[\t\n\r]/g, ""));
  let plain = true;
  try {
    JSON.parse(source, (key: string, value: unknown) => {
      if (CHART_KEYS.test(key) || isActive(key) || (typeof value === "string" && isActive(value))) plain = false;
      return value;
    });
  } catch {
    return false;
  }
  return plain;
}
