import assert from "node:assert/strict";
import { test } from "node:test";
import { questions, screens } from "./samples";
import { choose, ok, open } from "./window";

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

test("a second click does not answer the question that has just replaced the first", async (t) => {
  const { page, host } = await open(t, {
    state: { questions: [questions.approval] },
    functions: { answer: ok },
  });
  await page.clock.install();
  await page.getByRole("button", { name: "Allow once" }).click();
  await page.clock.pauseAt(Date.now() + 3_600_000);
  host.set({ questions: [{ ...questions.approval, id: "next", title: "The next change" }] });
  await page.getByText("The next change").waitFor();
  await page.mouse.down();
  await page.mouse.up();

  await page.clock.resume();
  await page.getByRole("button", { name: "Don’t allow" }).click();
  assert.deepEqual(await host.called("answer", 2), { id: "next", answer: { yes: false } });
});

test("the whole task can be stopped from its question", async (t) => {
  const { page, host } = await open(t, {
    state: { busy: true, questions: [questions.approval] },
    functions: { stop: ok },
  });
  await page.getByRole("dialog").getByRole("button", { name: "Stop the task" }).click();
  await host.called("stop");
});

test("a confirmation offers its own verb, and Cancel", async (t) => {
  const question = {
    id: "sure",
    kind: "approval",
    title: "Restoring",
    confirm: true,
    verb: "Restore",
  } as const;
  const { page } = await open(t, { state: { questions: [question] } });
  assert.deepEqual(await page.getByRole("dialog").getByRole("button").allInnerTexts(), ["Cancel", "Restore"]);
});

test("an allowance names its place, and is withdrawn in Settings", async (t) => {
  const allowance = { subject: "files/delete_file", title: "Deleting a file", place: "/home/kim/shop" };
  const { page, host } = await open(t, {
    state: { questions: [{ ...questions.approval, place: allowance.place }] },
    functions: { ...screens, allowances: () => [allowance], withdraw: ok },
  });
  await page.getByText("in /home/kim/shop").waitFor();
  host.set({ questions: [] });
  await choose(page, "Settings");
  await page.getByRole("tab", { name: "Permissions" }).click();
  await page.getByRole("listitem").filter({ hasText: "/home/kim/shop" }).getByText("Withdraw").click();
  assert.deepEqual(await host.called("withdraw"), allowance);
});
