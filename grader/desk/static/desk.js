// Keys, and forms that are sent without leaving the page, so that a failed save loses nothing.

import { draftForm, forget, keep, listOthers, restore, words } from "./drafts.js";
import { give, reuse, showTotal } from "./marking.js";

const HOLD_MS = 20_000, PREVIEW_MS = 200, REFRESH_MS = 1_500, PATIENCE_MS = 60_000, DOUBLE_CLICK_MS = 600, DECIMAL_MS = 2_000;
const one = (selector, within = document) => within.querySelector(selector);
const parse = (html) => new DOMParser().parseFromString(html, "text/html");
const isBusy = () => document.documentElement.classList.contains("busy");
let shownAt = location.pathname + location.search;
let previewTimer, refreshTimer, lastClick, lastDigit;

function fail(text, kind = "action") {
  Object.assign(one("#failure"), { textContent: text, hidden: !text }).dataset.kind = kind;
}

function post(url, values = {}) {
  return fetch(url, { method: "POST", body: new URLSearchParams({ token: document.body.dataset.token, ...values }) });
}

async function problemIn(response) {
  return one("#problem", parse(await response.text()))?.textContent ?? `${words.crashed} (${response.status})`;
}

// One thing at a time: a key pressed meanwhile would act on an answer that the marker has not seen.
async function attempt(action, failed = words.failed) {
  if (isBusy()) return;
  document.documentElement.classList.add("busy");
  try {
    await action();
  } catch (error) {
    const isOffline = error instanceof TypeError || error.name === "TimeoutError";
    fail(`${failed} ${isOffline ? words.offline : error.message}`);
  } finally {
    document.documentElement.classList.remove("busy");
  }
}

async function show(response, remember) {
  const page = parse(await response.clone().text());
  if (!response.ok && !one("[data-refused]", page)) throw new Error(await problemIn(response));
  if (response.redirected && remember) remember(response.url);
  const stays = one("[data-stays]")?.dataset.stays;
  if (stays && stays === one("[data-stays]", page)?.dataset.stays) {
    one("#sheet").replaceWith(one("#sheet", page));
    fail("");
  } else {
    document.body.replaceWith(page.body);
  }
  document.title = page.title;
  shownAt = location.pathname + location.search;
  scrollTo(0, 0);
  prepare();
}

const reload = async () => show(await fetch(location.href));

function prepare() {
  const form = draftForm();
  if (form && "refused" in form.dataset) {
    keep(form);
    one("[role=alert]", form).scrollIntoView({ block: "center" });
  } else if (form && restore(form)) {
    update(form);
  }
  if (form?.id === "mark") showTotal(form);
  listOthers(one("#drafts"));
  // After a refusal the marker types the number again, and its digits must not act as keys.
  const wrong = one("#mark[data-refused] [aria-invalid]") ?? one("#mark[data-refused] [name=points]");
  (wrong ?? one("main [autofocus]:not(dialog *)") ?? one(".answer"))?.focus({ preventScroll: true });
  wrong?.select();
  clearTimeout(refreshTimer);
  if (one("[data-refresh]")) refreshTimer = setTimeout(() => attempt(reload), REFRESH_MS);
}

function update(form) {
  if (form.id !== "mark") return;
  showTotal(form);
  const box = form.elements.comment;
  clearTimeout(previewTimer);
  if (box.value === (box.dataset.previewed ?? box.defaultValue)) return;
  previewTimer = setTimeout(async () => {
    const comment = box.value;
    const response = await post(box.dataset.preview, { comment }).catch(() => null);
    if (!response?.ok || comment !== box.value) return;
    one("#preview", form).innerHTML = await response.text();
    box.dataset.previewed = comment;
  }, PREVIEW_MS);
}

function changed(form) {
  update(form);
  keep(form);
}

function send(form, body) {
  const isDraft = "draft" in form.dataset;
  const limit = Number(document.body.dataset.limit);
  attempt(async () => {
    if ([...body.values()].reduce((bytes, value) => bytes + (value.size ?? 0), 0) > limit) {
      throw new Error(words.tooLarge);
    }
    form.inert = isDraft;  // What is typed now would be in neither the save nor the next answer.
    try {
      const signal = isDraft ? AbortSignal.timeout(PATIENCE_MS) : null;
      const response = await fetch(form.getAttribute("action") ?? location.href, { method: "POST", body, signal });
      if (isDraft && response.redirected) forget();
      await show(response, (url) => url === location.href || history.pushState(null, "", url));
    } finally {
      form.inert = false;
    }
  }, isDraft ? words.unsaved : undefined);
}

async function peek(link) {
  const response = await fetch(link.href);
  if (!response.ok) throw new Error(await problemIn(response));
  one("#peek > div").replaceChildren(one("#cells", parse(await response.text())));
  one("#peek").showModal();
  one(`#peek [data-cell="${CSS.escape(link.dataset.peek)}"]`)?.scrollIntoView({ block: "center" });
}

// Letters whose stroke or ligature is no accent to Unicode.
const PLAIN = { ø: "o", ł: "l", đ: "d", ð: "d", ı: "i", ß: "ss", æ: "ae", œ: "oe", þ: "th" };
const plain = (text) => text.normalize("NFKD").toLowerCase().replace(/[\p{M}'’]/gu, "").replace(/[øłđðıßæœþ]/g, (letter) => PLAIN[letter]);

function filter() {
  const sought = plain(one("#filter").value).split(/[^\p{L}\p{N}@]+/u).filter(Boolean);
  const isState = ["late", "missing", "outdated", "graded", "unreadable", "behind", "withheld", "excused"].includes(sought.join(" "));
  for (const row of document.querySelectorAll("tr[data-is]")) {
    const text = isState ? row.dataset.is : plain(row.dataset.names);
    row.hidden = !sought.every((word) => text.includes(word));
  }
}

// "0.5" typed outside the box is a number, and not the keys 0 and 5.
function continueNumber(event) {
  const { points } = one("#mark").elements, isRecent = event.timeStamp - lastDigit?.at < DECIMAL_MS;
  if (isRecent && lastDigit.control?.type === "checkbox") lastDigit.control.click();
  points.value = isRecent ? lastDigit.key : "";
  points.focus();
}

// By the `data-` attribute of what was clicked.
const ACTIONS = {
  give: (button, what) => { give(button.form, what); changed(button.form); },
  comment: (button, text) => { reuse(button.form, text); changed(button.form); },
  opens: (_, id) => document.getElementById(id).showModal(),
  peek: (link, _, event) => { event.preventDefault(); attempt(() => peek(link)); },
  filter: (_, text) => { one("#filter").value = text; filter(); },
  discard: (control) => { forget(); if (!control.href) attempt(reload); },
  over: (button, version) => {
    const body = new FormData(button.form);
    body.set("over", version);
    send(button.form, body);
  },
  post: (_, url) => attempt(async () => {
    const response = await post(url);
    if (!response.ok) throw new Error(await problemIn(response));
    await reload();
  }),
};

function keyOf(event) {
  // By its place, since some keyboards need Shift for a digit.
  const digit = event.code.match(/^(?:Digit|Numpad)(\d)$/)?.[1];
  if (/^\d$/.test(event.key)) return event.key;
  if (digit && event.code.startsWith("Digit")) return event.shiftKey ? `Shift+${digit}` : digit;
  return event.key.length === 1 ? event.key.toLowerCase() : event.key;
}

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  const isTyping = target.matches("textarea, select, input:not([type=checkbox])");
  const scope = one("dialog[open]") ?? document;
  let control;
  if (event.isComposing || event.altKey) return;
  if (key === "Escape" && isTyping) return void (one(".answer") ?? one("main")).focus({ preventScroll: true });
  if (key === "Enter") {
    const isForced = event.ctrlKey || event.metaKey;
    if (isForced || (target.matches("input") && target.form?.dataset.draft) || (one("#mark") && !isTyping && !target.matches("a, summary, button:not([data-give], [data-comment])"))) {
      control = one("[data-save]", scope);
    }
  } else if (isTyping || event.ctrlKey || event.metaKey || (key.startsWith("Arrow") && target.matches("pre, math, table"))) {
    return;
  } else if (".,".includes(key) && one("#mark") && scope === document) {
    return void (isBusy() || continueNumber(event));
  } else if (key === "b" && one("#mark") && scope === document) {
    return void (isBusy() || history.back());
  } else {
    control = one(`[data-key="${CSS.escape(keyOf(event))}"]:not(dialog:not([open]) *)`, scope);
  }
  lastDigit = /^\d$/.test(key) ? { key, control, at: event.timeStamp } : undefined;
  if (!control) return;
  event.preventDefault();
  if (event.repeat || isBusy()) return;
  if (control.matches("textarea, input:not([type=checkbox])")) {
    control.focus();
    if (control.matches("input")) control.select();
    else control.selectionStart = control.value.length;
  } else {
    control.click();
  }
});

// The first click of two may have changed the page, and put another button under the pointer.
document.addEventListener("click", (event) => {
  const { detail, clientX: x, clientY: y, timeStamp: at } = event;
  if (!detail) return;
  const isSecond = detail > 1 || (at - lastClick?.at < DOUBLE_CLICK_MS && Math.hypot(x - lastClick.x, y - lastClick.y) < 5);
  if (isSecond && lastClick && !lastClick.target.isConnected) {
    event.preventDefault();
    event.stopImmediatePropagation();
  } else {
    lastClick = { x, y, at, target: event.target };
  }
}, true);

document.addEventListener("click", (event) => {
  for (const [name, action] of Object.entries(ACTIONS)) {
    const control = event.target.closest(`[data-${name}]`);
    if (control) action(control, control.dataset[name], event);
  }
  if (event.target.matches("input.link")) event.target.select();
});

document.addEventListener("input", ({ target }) => {
  if (target.id === "filter") filter();
  else if (target.form?.dataset.draft) changed(target.form);
});

document.addEventListener("submit", (event) => {
  if (event.target.method !== "post") return;
  event.preventDefault();
  send(event.target, new FormData(event.target, event.submitter));
});

addEventListener("popstate", () => {
  if (location.pathname + location.search === shownAt) return;
  // The form on the page is not this address's. If the right one cannot be fetched, none may stay.
  one("main").inert = true;
  if (isBusy()) return location.reload();
  attempt(() => reload().then(() => { one("main").inert = false; }, () => location.reload()));
});

addEventListener("pageshow", (event) => event.persisted && location.reload());

setInterval(async () => {
  const url = one("[data-hold]")?.dataset.hold;
  if (!url) return;
  const response = await post(url).catch(() => null);
  const isOurs = one("#failure").hidden || one("#failure").dataset.kind === "hold";
  if (!isOurs) return;
  fail(response?.ok ? "" : response ? await problemIn(response) : words.offline, "hold");
}, HOLD_MS);

prepare();
