// Marks what differs between two drawn blocks.
import { diffArrays } from "diff";
import { MAX_EDITS, WORDS } from "./changes";

const BLOCKS = "p, h1, h2, h3, h4, h5, h6, ul, ol, li, blockquote, div, pre, hr, table, thead, tbody, tr, th, td";

/** The share of their words that two blocks have in common, if one is a revision of the other. */
const ALIKE = 0.45;

/** Each edit among blocks costs a comparison with many others. */
const MAX_BLOCK_EDITS = 100;

export function element(tag: string, ...content: (Node | string)[]): HTMLElement {
  const made = document.createElement(tag);
  made.append(...content);
  return made;
}

/** The blocks in a node. Text that stands beside them gets a paragraph. */
export function blocksIn(parent: Node): Element[] {
  const blocks: Element[] = [];
  let loose: Element | undefined;
  for (const child of [...parent.childNodes]) {
    if (child instanceof Element && child.matches(BLOCKS)) {
      blocks.push(child);
      loose = undefined;
    } else if (loose) loose.append(child.cloneNode(true));
    else if (child instanceof Element || child.textContent?.trim()) {
      loose = element("p", child.cloneNode(true));
      blocks.push(loose);
    }
  }
  return blocks;
}

/** A block with its revision, or else the blocks that go and those that come. */
export type Step = { old: Element[]; fresh: Element[]; paired: boolean };

export function align(old: Element[], fresh: Element[]): Step[] {
  const same = (a: Element, b: Element): boolean => a.isEqualNode(b);
  return pair(old, fresh, same).flatMap((step: Step) => (step.paired ? step : pair(step.old, step.fresh, alike)));
}

function pair(old: Element[], fresh: Element[], comparator: (a: Element, b: Element) => boolean): Step[] {
  const found = diffArrays(old, fresh, { comparator, maxEditLength: MAX_BLOCK_EDITS });
  if (!found) return [{ old, fresh, paired: false }];
  const steps: Step[] = [];
  let next = 0;
  for (const { added, removed, value } of found) {
    if (added || removed) {
      if (steps.at(-1)?.paired !== false) steps.push({ old: [], fresh: [], paired: false });
      steps.at(-1)?.[added ? "fresh" : "old"].push(...value);
    } else steps.push(...value.map((one, at) => ({ old: [old[next + at] as Element], fresh: [one], paired: true })));
    if (!added) next += value.length;
  }
  return steps;
}

const wordLists = new WeakMap<Element, string[]>();

function wordsOf(block: Element): string[] {
  const words = wordLists.get(block) ?? atomsOf(block).flatMap(({ text }) => (/[\p{L}\p{N}]/u.test(text) ? text : []));
  wordLists.set(block, words);
  return words;
}

function alike(a: Element, b: Element): boolean {
  // A task's box is its item's style.
  if (a.localName !== b.localName || a.getAttribute("style") !== b.getAttribute("style")) return false;
  const [was, now] = [wordsOf(a), wordsOf(b)];
  const inHan = (words: string[]): boolean => /\p{sc=Han}/u.test(words.join(""));
  // A word or two can be corrected with nothing left in common.
  if (was.length < 3 && now.length < 3) return inHan(was) === inHan(now);
  const left = new Map<string, number>();
  for (const word of was) left.set(word.toLowerCase(), (left.get(word.toLowerCase()) ?? 0) + 1);
  const shared = now.filter((word: string) => {
    const count = left.get(word.toLowerCase()) ?? 0;
    left.set(word.toLowerCase(), count - 1);
    return count > 0;
  });
  return 2 * shared.length >= ALIKE * (was.length + now.length);
}

export function marked({ old, fresh, paired }: Step): Element[] {
  if (paired) return [revised(old[0] as Element, fresh[0] as Element)];
  return [...old.map((block) => whole(block, "del")), ...fresh.map((block) => whole(block, "ins"))];
}

function revised(old: Element, fresh: Element): Element {
  if (old.isEqualNode(fresh)) return fresh;
  const block = fresh.cloneNode() as Element;
  if (!old.querySelector(BLOCKS) && !fresh.querySelector(BLOCKS)) return withWords(block, atomsOf(old), atomsOf(fresh));
  const [was, now] = [blocksIn(old), blocksIn(fresh)];
  const inPlace = was.length === now.length && block.matches("tr, li");
  const steps =
    inPlace && was.every((one, at) => one.localName === now[at]?.localName)
      ? was.map((one, at) => ({ old: [one], fresh: [now[at] as Element], paired: true }))
      : align(was, now);
  block.append(...steps.flatMap(marked));
  return block;
}

function whole(block: Element, kind: "del" | "ins"): Element {
  const copy = block.cloneNode() as HTMLElement;
  copy.dataset.change = kind;
  if (block.querySelector(BLOCKS)) copy.append(...blocksIn(block).map((inner: Element) => whole(inner, kind)));
  else if (block.hasChildNodes()) copy.append(element(kind, ...block.cloneNode(true).childNodes));
  return copy;
}

/** A word, and the tags of its formatting. */
interface Atom {
  text: string;
  tags: string;
}

function atomsOf(node: Node, tags = ""): Atom[] {
  return [...node.childNodes].flatMap((child: Node): Atom[] => {
    if (!(child instanceof Element)) return (child.textContent?.match(WORDS) ?? []).map((text) => ({ text, tags }));
    if (child.localName === "br") return [{ text: "\n", tags }];
    return atomsOf(child, child.localName === "span" ? tags : `${tags} ${child.localName.replace(/^del$/, "s")}`);
  });
}

/** A word whose formatting changes is one that goes and one that comes. */
function withWords(block: Element, was: Atom[], now: Atom[]): Element {
  const comparator = (a: Atom, b: Atom): boolean => a.text === b.text && a.tags === b.tags;
  const found = diffArrays(was, now, { comparator, maxEditLength: MAX_EDITS }) ?? [
    { removed: true, added: false, value: was },
    { removed: false, added: true, value: now },
  ];
  // The open elements are shared, so that a change stands inside the bold or the code that it is in.
  const open: Element[] = [block];
  for (const { added, removed, value } of found) {
    for (const { text, tags } of value) {
      const path = `${tags} ${added ? "ins" : removed ? "del" : ""}`.match(/\S+/g) ?? [];
      const shared = path.findIndex((tag: string, depth: number) => open[depth + 1]?.localName !== tag);
      open.length = 1 + (shared < 0 ? path.length : shared);
      for (const tag of path.slice(open.length - 1)) open.push((open.at(-1) as Element).appendChild(element(tag)));
      open.at(-1)?.append(added || removed ? text.replaceAll("\n", "↵\n") : text);
    }
  }
  block.normalize();
  return block;
}
