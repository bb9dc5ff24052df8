// A little of everything that the page can show.
import type { Json, LogEvent, Question } from "../src/protocol";
import type { Functions } from "./host";

const days = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];
const week = (...minutes: number[]) => minutes.map((y, i) => ({ x: days[i] ?? "", y }));

export const extraElements: Json[] = [
  { type: "TextBlock", text: "This week", style: "heading" },
  {
    type: "Container",
    style: "accent",
    items: [
      { type: "Countdown", seconds: 4325, total: 7200, label: "left today", horizontalAlignment: "center" },
      { type: "Badge", text: "On track", style: "good", horizontalAlignment: "center" },
    ],
  },
  { type: "ProgressBar", value: 3, max: 4, label: "3 of 4 books" },
  {
    type: "Chart.VerticalBar",
    title: "Reading",
    unit: "minutes",
    goal: 60,
    series: [
      { legend: "Novels", values: week(30, 45, 0, 20, 60, 90, 15) },
      { legend: "Comics", values: week(10, 0, 25, 20, 0, 35, 0) },
    ],
  },
  {
    type: "Chart.Donut",
    title: "By kind",
    unit: "minutes",
    data: [
      { legend: "Comics", value: 90 },
      { legend: "Novels", value: 260 },
    ],
  },
  { type: "Chart.Line", title: "Level", data: week(810, 835, 820, 870, 905, 890, 940) },
  { type: "Chart.HorizontalBar", title: "Pages", unit: "pages", data: week(120, 45, 80) },
  {
    type: "Chart.Timeline",
    title: "When",
    from: 480,
    to: 1320,
    rows: [
      { label: "Mon", spans: [{ from: 960, to: 1010, legend: "Novels" }] },
      { label: "Tue", spans: [{ from: 600, to: 690, legend: "Comics" }] },
    ],
  },
  { type: "Icon", name: "book-open", size: "large", color: "accent" },
  { type: "Input.Path", id: "file", label: "Book list", mode: "save", fileName: "books.csv" },
  {
    type: "ActionSet",
    actions: [
      {
        type: "Action.Execute",
        verb: "books/export",
        title: "Export",
        iconUrl: "icon:download",
        style: "positive",
      },
      { type: "Action.Submit", title: "Start over", style: "destructive" },
    ],
  },
];

const usage = { input: 1200, output: 84, cost: 0.0021 };
const read = {
  id: "c1",
  name: "mcp_files_read_file",
  tool: "files/read_file",
  title: "Reading a file",
  args: { path: "notes.txt" },
};
const send = { id: "c2", name: "mcp_mail_send", tool: "mail/send", title: "Sending the list" };

export const turn: Omit<LogEvent, "time">[] = [
  { seq: 1, task: 1, kind: "user", source: "typed", text: "What should I read next?" },
  { seq: 2, task: 1, kind: "reply", reply: { model: "m", usage, calls: [read, send] } },
  { seq: 3, task: 1, kind: "call", call: read },
  { seq: 4, task: 1, kind: "result", text: '{"lines": 3}', result: { call_id: "c1", outcome: "ok" } },
  { seq: 5, task: 1, kind: "call", call: send },
  {
    seq: 6,
    task: 1,
    kind: "result",
    text: "Sent.",
    result: { call_id: "c2", outcome: "ok", change: "permanent" },
  },
  {
    seq: 7,
    task: 1,
    kind: "reply",
    reply: { model: "m", usage },
    text: "Try **The Hobbit**, from [the library](https://library.example).\n\n| Book | Pages |\n|---|--:|\n| The Hobbit | 310 |\n\n- short\n- `funny`",
  },
  { seq: 8, task: 1, kind: "end", end: { reason: "done", usage } },
];

export const questions: Record<Question["kind"], Question> = {
  approval: {
    id: "approval",
    kind: "approval",
    title: "Writing a file",
    text: "Change one line of notes.sql.",
    fields: [{ name: "path", title: "File", value: "notes.sql", literal: true }],
    diff: "--- a/notes.sql\n+++ b/notes.sql\n@@ -1,2 +1,2 @@\n select 1;\n--- old remark\n+-- new remark\n",
    always: true,
    permanent: true,
  },
  secret: {
    id: "secret",
    kind: "secret",
    title: "Choose a PIN",
    fields: [{ name: "pin", title: "PIN", hint: "4 digits or more", repeat: true }],
  },
  reveal: {
    id: "reveal",
    kind: "reveal",
    title: "Keep this safe",
    fields: [{ name: "code", title: "Recovery code", value: "K7QM-2XRD-9TPA" }],
  },
  form: {
    id: "form",
    kind: "form",
    title: "The library asks",
    card: {
      type: "AdaptiveCard",
      body: [
        { type: "Input.Text", id: "town", label: "Town", isRequired: true },
        { type: "Input.Toggle", id: "post", title: "By post" },
      ],
    },
  },
};

export const screens = {
  apps: () => [
    {
      id: "reading",
      name: "Reading Log",
      description: "Keeps track of books read",
      guarded_roles: [{ name: "owner", title: "Owner" }],
    },
    { id: "tutor", name: "Tutor", description: "Flash cards" },
    { id: "notes", name: "Notes" },
  ],
  conversations: () => [
    { id: 1, title: "What should I read next?", updated: "2026-01-05T10:00:00Z" },
    { id: 2, title: "Dragons", updated: "2026-01-04T10:00:00Z", snippet: "…about dragons and…" },
    { id: 3, title: "Homework", updated: "2026-01-03T10:00:00Z", owner: "Mia", read_only: true },
  ],
  inspect: () => ({ request: { model: "small" }, turn: usage, today: usage }),
  memories: () => [
    {
      id: 7,
      situation: "Picking a book",
      action: "Suggest fantasy",
      expected: "It gets finished",
      frequency: 3,
    },
  ],
  servers: () => [
    { name: "books", state: "ready", tools: 4, description: "The shelf" },
    {
      name: "mail",
      state: "failed",
      error: "It exited with status 1.",
      log: ["no route to the post office"],
    },
  ],
  allowances: () => [{ subject: "books/add", place: "/home/ann/books", title: "Adding a book" }],
  settings: () => ({
    settings: {
      theme: "system",
      animations: true,
      language: "",
      default_app: "reading",
      models: {},
      daily_tokens: 5000,
      daily_cost: 0,
      lock: { app: "reading", role: "owner", open: ["*"], chat: [] },
    },
    languages: [
      { tag: "en", name: "English" },
      { tag: "zh", name: "简体中文" },
    ],
    providers: [
      {
        name: "openai",
        title: "OpenAI",
        base_url: "https://api.openai.com/v1",
        key: "none",
        needs_key: true,
      },
    ],
    today: usage,
  }),
} satisfies Functions;
