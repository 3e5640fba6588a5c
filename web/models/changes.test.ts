import { expect, test } from "vitest";
import type { model } from "../engine/wire.gen";
import { editEndpoint } from "./changes";

const endpoint = { id: "a", baseURL: "localhost:1" };
const on = (name: string, id = "a") => ({ endpoint: id, model: name });

function edited(chosen: model.Ref | undefined, listed: string[] = []): model.Settings {
  const models = {
    endpoints: [{ ...endpoint, models: ["old"] }],
    default: chosen,
    aliases: { x: on("old"), y: on("old", "b") },
  };
  editEndpoint(models, { endpoint, model: "new", listed: listed.map((name) => ({ name })) });
  return models;
}

test("the default follows its endpoint's new model, and no other's", () => {
  expect(edited(on("old")).default).toEqual(on("new"));
  expect(edited(on("listed")).default).toEqual(on("new"));
  expect(edited(on("old", "b")).default).toEqual(on("old", "b"));
  expect(edited(undefined).default).toBeUndefined();
});

test("an alias follows only when its model is gone", () => {
  expect(edited(undefined).aliases).toEqual({ x: on("new"), y: on("old", "b") });
  expect(edited(undefined, ["old:latest"]).aliases?.x).toEqual(on("old"));
});
