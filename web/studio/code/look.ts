// Colours and languages. They only decorate: what a skill means is the engine's to say.
import { javascriptLanguage, typescriptLanguage } from "@codemirror/lang-javascript";
import { yaml, yamlFrontmatter } from "@codemirror/lang-yaml";
import { StreamLanguage, type StringStream, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { Decoration, type EditorView, MatchDecorator, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import { tagHighlighter, tags } from "@lezer/highlight";

export const colours = syntaxHighlighting(
  tagHighlighter([
    { tag: [tags.propertyName, tags.keyword], class: "copilot-code__key" },
    { tag: [tags.string, tags.regexp], class: "copilot-code__string" },
    { tag: [tags.number, tags.bool, tags.null, tags.typeName], class: "copilot-code__value" },
    { tag: [tags.comment, tags.meta], class: "copilot-code__comment" },
    { tag: tags.heading, class: "copilot-code__heading" },
    { tag: tags.labelName, class: "copilot-code__section" },
  ]),
);

/** A whole Markdown parser would add a third to the Studio, to colour these three things. */
const prose = StreamLanguage.define({
  token(stream: StringStream): string | null {
    if (stream.sol() && stream.match(/^#{1,6} .*/)) return "heading";
    if (stream.match(/^<!--.*?-->/)) return "labelName";
    if (stream.match(/^"[\w$-]+"(?=:)/)) return "propertyName";
    if (!stream.match(/^[^<"]+/)) stream.next();
    return null;
  },
});

const jinja = new MatchDecorator({
  regexp: /\{\{.*?\}\}|\{%.*?%\}/g,
  decoration: Decoration.mark({ class: "copilot-code__jinja" }),
});

const templates = ViewPlugin.define(
  (view: EditorView) => ({
    marks: jinja.createDeco(view),
    update(update: ViewUpdate): void {
      this.marks = jinja.updateDeco(update, this.marks);
    },
  }),
  { decorations: ({ marks }) => marks },
);

export function languageOf(path: string): Extension {
  if (/\.js$/i.test(path)) return javascriptLanguage;
  if (/\.ts$/i.test(path)) return typescriptLanguage;
  if (/\.ya?ml$/i.test(path)) return yaml();
  return [yamlFrontmatter({ content: prose }), templates];
}
