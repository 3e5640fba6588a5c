import {
  acceptCompletion,
  autocompletion,
  type CompletionContext,
  type CompletionResult,
} from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab, isolateHistory } from "@codemirror/commands";
import { bracketMatching, indentOnInput } from "@codemirror/language";
import { lintGutter, nextDiagnostic, setDiagnostics } from "@codemirror/lint";
import { search, searchKeymap } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, highlightActiveLine, keymap, lineNumbers, placeholder, type ViewUpdate } from "@codemirror/view";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { diag } from "../../engine/wire.gen";
import { currentLanguage, t } from "../../i18n";
import type { Doc } from "../files/documents";
import { nameOf } from "../files/paths";
import type { OpenSkill } from "../state/open-skill";
import { completeSkill, completeTests, type Words } from "./completion";
import { colours, languageOf } from "./look";
import { fixed, markOf } from "./marks";

const CHINESE = {
  Find: "查找",
  Replace: "替换为",
  next: "下一个",
  previous: "上一个",
  all: "全部",
  "match case": "区分大小写",
  regexp: "正则表达式",
  "by word": "全字匹配",
  replace: "替换",
  "replace all": "全部替换",
  close: "关闭",
  Completions: "补全",
  "Go to line": "跳到行",
  go: "跳转",
};

/** Each file's caret and undo history outlast its view. */
const states = new WeakMap<Doc, EditorState>();

interface EditorProps {
  openSkill: OpenSkill;
  doc: Doc;
  problems: diag.Diagnostic[];
}

export function Editor({ openSkill, doc, problems }: EditorProps): VNode {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  useLayoutEffect(() => {
    const state = states.get(doc) ?? EditorState.create({ doc: doc.text, extensions: extensions(openSkill, doc) });
    const shown = new EditorView({
      state,
      parent: parent.current as HTMLElement,
      scrollTo: EditorView.scrollIntoView(state.selection.main, { y: "center" }),
    });
    view.current = shown;
    // Arrow keys on the tabs must be able to pass a file.
    if (!document.activeElement?.matches('[role="tab"]:focus-visible')) shown.focus();
    return () => {
      states.set(doc, shown.state);
      shown.destroy();
    };
  }, [doc]);
  useLayoutEffect(() => replaceText(view.current as EditorView, doc.text), [doc, doc.text]);
  useLayoutEffect(() => {
    const shown = view.current as EditorView;
    const mark = (problem: diag.Diagnostic) =>
      markOf(shown.state.doc, problem, () => applyFix(openSkill, doc, problem));
    if (openSkill.fresh) shown.dispatch(setDiagnostics(shown.state, problems.map(mark)));
  }, [doc, openSkill.fresh, JSON.stringify(problems)]);
  useLayoutEffect(() => {
    const shown = view.current as EditorView;
    if (!openSkill.wantedLine) return;
    const anchor = shown.state.doc.line(Math.min(openSkill.wantedLine, shown.state.doc.lines)).to;
    openSkill.wantedLine = undefined;
    shown.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
    shown.focus();
  });
  return <div ref={parent} class="copilot-code" />;
}

export function applyFix(openSkill: OpenSkill, doc: Doc, problem: diag.Diagnostic): void {
  const text = fixed(doc.text, problem);
  if (text !== undefined && !openSkill.readOnly) openSkill.edit(doc, text);
}

/** Changes only the part that differs, so that the caret stays, as one step of undo. */
function replaceText(view: EditorView, text: string): void {
  const old = view.state.doc.toString();
  if (old === text) return;
  let [from, kept] = [0, 0];
  while (from < old.length && old[from] === text[from]) from++;
  while (from + kept < Math.min(old.length, text.length) && old.at(-kept - 1) === text.at(-kept - 1)) kept++;
  const changes = { from, to: old.length - kept, insert: text.slice(from, text.length - kept) };
  view.dispatch({ changes, annotations: isolateHistory.of("full") });
}

function extensions(openSkill: OpenSkill, doc: Doc): Extension {
  const fixHere = ({ state }: EditorView): boolean => {
    const { number } = state.doc.lineAt(state.selection.main.head);
    const fixable = openSkill.problemsIn(doc).filter((problem) => fixed(doc.text, problem) !== undefined);
    const problem = fixable.find(({ line }) => line === number) ?? fixable[0];
    if (problem) applyFix(openSkill, doc, problem);
    return true;
  };
  const report = ({ docChanged, state }: ViewUpdate): void => {
    const text = docChanged ? state.doc.toString() : doc.text;
    if (text !== doc.text) openSkill.edit(doc, text);
  };
  const hint = t(
    "No cases yet. Try the skill, then choose “Save this run as a test”.",
    "还没有用例。先试运行，再点“将本次运行存为测试”。",
  );
  return [
    lineNumbers(),
    lintGutter(),
    history(),
    highlightActiveLine(),
    indentOnInput(),
    bracketMatching(),
    search({ top: true }),
    colours,
    languageOf(doc.path),
    doc.role === "tests" ? placeholder(hint) : [],
    autocompletion({ icons: false, override: [(context: CompletionContext) => complete(openSkill, doc, context)] }),
    keymap.of([
      { key: "Tab", run: acceptCompletion },
      { key: "Mod-.", run: fixHere },
      { key: "F8", run: nextDiagnostic },
      indentWithTab,
      // Mod-Enter tries the skill.
      ...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"),
      ...historyKeymap,
      ...searchKeymap,
    ]),
    EditorView.lineWrapping,
    EditorView.contentAttributes.of({ "aria-label": nameOf(doc.path), tabindex: "0" }),
    EditorView.updateListener.of(report),
    EditorState.readOnly.of(openSkill.readOnly),
    EditorState.phrases.of(currentLanguage() === "zh" ? CHINESE : {}),
  ];
}

async function complete(
  openSkill: OpenSkill,
  doc: Doc,
  { state, pos, explicit }: CompletionContext,
): Promise<CompletionResult | null> {
  const source = doc.role === "skill" ? completeSkill : doc.path.endsWith(".yaml") ? completeTests : undefined;
  const before = state.sliceDoc(0, pos);
  // Enter at the start of a line or after a whole value must stay a line break.
  if (!source || !(explicit || /(\w|\{[{%] |\| |<!-- |: |\[)$/.test(before.slice(-5)))) return null;
  const result = source(before, await wordsOf(openSkill));
  const whole = result?.options.some(({ label, apply }) => !apply && label === before.slice(result.from));
  const unasked = before.endsWith(": ") && TAKES_LIST.test(before.slice(-20));
  return (whole || unasked) && !explicit ? null : result;
}

const TAKES_LIST = /tools: $/;

let vocabulary: Promise<Pick<Words, "keys" | "sections" | "variables" | "filters" | "tools">> | undefined;

async function wordsOf({ app, docs, inspection }: OpenSkill): Promise<Words> {
  vocabulary ??= app.host.engine.call("vocabulary", {}).catch((error: unknown) => {
    vocabulary = undefined;
    throw error;
  });
  const [language, shared] = await Promise.all([vocabulary, app.host.library.list("tools")]);
  const files = [...shared.map(({ name }) => name), ...docs.all.map(({ path }: Doc) => nameOf(path))];
  const scripts = files.flatMap((name: string) => /^([^.]+)\.[jt]s$/i.exec(name)?.[1] ?? []);
  return {
    ...language,
    tools: [...new Set([...scripts, ...language.tools])],
    own: inspection.variables,
    commands: app.library.offered.map(({ id }) => id),
    testWords: inspection.testWords,
  };
}
