// Colours and languages. They only decorate: what a skill means is the engine's to say.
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

/** Colours what the patterns match. The full grammars of Markdown and JavaScript would add a third to the Studio. */
function colouring(patterns: Record<string, RegExp>): StreamLanguage<unknown> {
  const token = (stream: StringStream): string | null => {
    const [kind] =
      Object.entries(patterns).find(
        ([kind, pattern]) => (kind !== "heading" || stream.sol()) && stream.match(pattern),
      ) ?? [];
    if (!kind && !stream.eatWhile(/\w/)) stream.next();
    return kind ?? null;
  };
  return StreamLanguage.define({ token });
}

const prose = colouring({ heading: /^#{1,6} .*/, labelName: /^<!--.*?-->/, propertyName: /^"[\w$-]+"(?=:)/ });

const script = colouring({
  comment: /^(\/\/.*|\/\*.*?(\*\/|$))/,
  string: /^(["'`])(\\.|.)*?\1/,
  number: /^(\d[\w.]*|true|false|null|undefined)\b/,
  keyword:
    /^(async|await|break|case|catch|class|const|continue|else|export|for|function|if|let|new|of|return|switch|throw|try|var|while)\b/,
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
  if (/\.[jt]s$/i.test(path)) return script;
  if (/\.ya?ml$/i.test(path)) return yaml();
  return [yamlFrontmatter({ content: prose }), templates];
}
