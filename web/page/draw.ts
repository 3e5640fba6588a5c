import DOMPurify from "dompurify";
import { Marked, type Tokens } from "marked";

/** Nothing here can load or run. Links keep their words and lose their address. */
const TAGS = "p br hr h1 h2 h3 h4 h5 h6 ul ol li blockquote pre code strong em del table thead tbody tr th td";

const asText = (text: string): string => Object.assign(document.createElement("p"), { textContent: text }).innerHTML;

const markdown = new Marked({
  breaks: true,
  renderer: {
    html: ({ text }: Tokens.HTML | Tokens.Tag) => asText(text),
    image: ({ raw }: Tokens.Image) => asText(raw),
    checkbox: ({ checked }: Tokens.Checkbox) => (checked ? "☑ " : "☐ "),
  },
});

export function draw(text: string): Node {
  const allowed = { ALLOWED_TAGS: TAGS.split(" "), ALLOWED_ATTR: ["start", "align"] };
  const html = markdown.parse(text, { async: false });
  return DOMPurify.sanitize(html, { ...allowed, RETURN_DOM_FRAGMENT: true }) ?? new Text(text);
}
