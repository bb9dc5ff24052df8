import assert from "node:assert/strict";
import { test } from "node:test";
import { questions } from "./samples";
import { ok, open } from "./window";

test("an approval shows its diff, and keys meant for the conversation do not answer it", async (t) => {
  const { page, host } = await open(t, { functions: { answer: ok } });
  await page.getByRole("textbox").focus();
  host.set({ questions: [questions.approval] });
  assert.equal(await page.locator(".diff .removed").innerText(), "--- old remark");
  assert.equal(await page.locator(".diff .file").innerText(), "notes.sql");
  await page.keyboard.type("yes please\n");

  await page.getByRole("button", { name: "Always allow" }).click();
  assert.deepEqual(await host.called("answer"), { id: "approval", answer: { yes: true, always: true } });
  await page.keyboard.press("Escape");
  assert.deepEqual((await host.called("answer", 2)).answer, { yes: false });
});

test("a new secret is typed twice, and wiped once it is sent", async (t) => {
  const { page, host } = await open(t, {
    state: { questions: [questions.secret] },
    functions: { answer: ok },
  });
  await page.keyboard.type("4821");
  await page.keyboard.press("Tab");
  await page.keyboard.type("4812\n");
  await page.getByText("do not match").waitFor();
  await page.keyboard.type("4821\n");
  assert.deepEqual((await host.called("answer")).answer, { yes: true, values: { pin: "4821" } });
  const left = await page
    .locator("input[type=password]")
    .evaluateAll((inputs: HTMLInputElement[]) => inputs.map(({ value }) => value));
  assert.deepEqual(left, ["", ""]);
});

test("what is revealed once cannot be lost to Escape", async (t) => {
  const { page, host } = await open(t, {
    state: { questions: [questions.reveal] },
    functions: { answer: ok },
  });
  await page.keyboard.press("Escape");
  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "I have written it down" }).click();
  assert.deepEqual((await host.called("answer")).answer, { yes: true });
});

test("a server's form is checked before it is sent", async (t) => {
  const { page, host } = await open(t, { state: { questions: [questions.form] }, functions: { answer: ok } });
  await page.getByRole("dialog").getByRole("button", { name: "Send" }).click();
  await page.getByText("Fill this in").waitFor();
  await page.keyboard.type("Leeds\n");
  assert.deepEqual((await host.called("answer")).answer, {
    yes: true,
    values: { town: "Leeds", post: "false" },
  });
});
