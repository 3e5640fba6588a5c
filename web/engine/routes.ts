import type {
  api,
  ask,
  assist,
  automation,
  diag,
  doctor,
  jobs,
  model,
  run,
  script,
  skill,
  skilltest,
  tool,
  workspace,
} from "./wire.gen";

/** Each route's request and what it sends back. The routes are those of wasm/internal/api/handler.go. */
export interface Routes {
  library: [api.LibraryRequest, api.LibraryReply];
  run: [run.Request, run.Event];
  ahead: [run.AheadRequest, run.AheadReply];
  route: [ask.Request, api.RouteEvent];
  keep: [ask.KeepRequest, ask.Kept];
  "batch/plan": [jobs.Order, jobs.Batch];
  "batch/run": [api.BatchRequest, jobs.Event];
  "automations/list": [Record<string, never>, automation.Listing];
  "automations/plan": [automation.Automation, automation.Plan];
  "automations/save": [automation.Agreed, automation.Listing];
  "automations/do": [automation.Command, automation.Event];
  "automations/due": [automation.DueRequest, automation.Event];
  render: [run.Request, run.ModelRequest];
  values: [run.Request, Record<string, diag.Diagnostic[]>];
  vocabulary: [Record<string, never>, skill.Vocabulary];
  inspect: [skill.Location, api.Inspection];
  survey: [string, api.Surveyed[]];
  lapsed: [tool.Grant[], tool.Grant[]];
  aliases: [api.AliasesRequest, string];
  markdown: [api.MarkdownRequest, api.MarkdownReply];
  test: [skilltest.Request, skilltest.Event];
  replay: [api.ReplayRequest, run.Event];
  assist: [assist.Request, api.AssistEvent];
  addCase: [skilltest.Draft, skilltest.Save];
  prepare: [api.PrepareRequest, workspace.Prepared];
  apply: [workspace.Change, api.ApplyReply];
  undo: [api.UndoRequest, api.UndoReply];
  "models/overview": [object, model.Overview];
  "models/list": [model.Ref, model.Model[]];
  "models/test": [model.Ref, model.Model[]];
  "models/fields": [string, model.Fields];
  doctor: [object, doctor.Check];
}

/** What the engine may ask the page in the middle of a request, and the answer it expects. */
export interface Questions {
  confirm: [run.Confirmation, boolean];
  consent: [tool.ConsentRequest, tool.Decision];
  askUser: [tool.Question, string];
  /** A batch goes on once these are stored. */
  saveBatch: [jobs.Batch, unknown];
  journal: [jobs.Write, unknown];
  /** The Engine answers these itself. */
  lock: [string, unknown];
  unlock: [string, unknown];
  script: [script.Order, script.Report];
}

export type Answers = {
  [Method in keyof Questions]?: (question: Questions[Method][0]) => Promise<Questions[Method][1]>;
};
