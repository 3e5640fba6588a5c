// Converts Markdown with an installed SiYuan's own parser, set up as in its editor.
// Standard input is a JSON list of texts; standard output is a JSON list of their block DOM.
const { readFileSync } = require("node:fs");
const { join } = require("node:path");
const { runInThisContext } = require("node:vm");

globalThis.require = require;
runInThisContext(readFileSync(join(process.env.SIYUAN_APP, "stage/protyle/js/lute/lute.min.js"), "utf8"));

const on = `FileAnnotationRef HTMLTag2TextMark TextMark InlineMathAllowDigitAfterOpenMarker ParagraphBeginningSpace
  ImgPathAllowSpace KramdownIAL Tag SuperBlock Callout InlineAsterisk InlineUnderscore Sup Sub InlineMath GFMStrikethrough
  Mark Spin ProtyleWYSIWYG BlockRef DataTask ArbitraryTaskListItemMarker EnsureListItemParagraph`;
// Sanitize is off so that the filter gets no help from it.
const off = "HeadingID YamlFrontMatter ToC IndentCodeBlock Setext Footnotes LinkRef GFMStrikethrough1 Sanitize";
const lute = globalThis.Lute.New();
for (const option of on.split(/\s+/)) lute[`Set${option}`](true);
for (const option of off.split(/\s+/)) lute[`Set${option}`](false);

function convert(markdown) {
  try {
    return lute.Md2BlockDOM(markdown);
  } catch (error) {
    return `<crash>${error}</crash>`;
  }
}

process.stdout.write(JSON.stringify(JSON.parse(readFileSync(0, "utf8")).map(convert)));
