// What is typed into a form stays in the browser until the server has accepted it.
// A draft keeps the version that it was typed against, so an old one is refused like any stale write.

// The page holds what the scripts say, so that gettext finds it.
export const words = document.querySelector("#words").dataset;
const prefix = () => `${document.body.dataset.drafts} `;
const keyOf = (path) => prefix() + path;
const fieldsOf = (form) => [...form.elements].filter(
  (field) => field.name && field.name !== "token" && field.type !== "submit" && !("current" in field.dataset));

export const draftForm = () => document.querySelector("form[data-draft]");

export function keep(form) {
  form.classList.add("unsaved");
  const fields = fieldsOf(form).map((field) => [field.name, field.value, field.checked]);
  localStorage.setItem(keyOf(location.pathname), JSON.stringify({ title: form.dataset.draft, fields }));
}

export function forget(path = location.pathname) {
  localStorage.removeItem(keyOf(path));
}

export function restore(form) {
  const draft = JSON.parse(localStorage.getItem(keyOf(location.pathname)));
  for (const [name, value, checked] of draft?.fields ?? []) {
    for (const field of fieldsOf(form).filter((each) => each.name === name)) {
      if (field.type !== "checkbox") field.value = value;
      else if (field.value === value) field.checked = checked;
    }
  }
  form.classList.toggle("unsaved", Boolean(draft));
  return Boolean(draft);
}

export function listOthers(place) {
  const links = Object.keys(localStorage)
    .filter((key) => key.startsWith(keyOf("/")) && !(draftForm() && key === keyOf(location.pathname)))
    .map((key) => Object.assign(document.createElement("a"), {
      href: key.slice(prefix().length),
      textContent: JSON.parse(localStorage.getItem(key)).title,
    }));
  const discard = Object.assign(document.createElement("a"), { href: "#", textContent: words.drop });
  discard.addEventListener("click", (event) => {
    event.preventDefault();
    if (!confirm(words.sure)) return;
    links.forEach((link) => forget(link.getAttribute("href")));
    listOthers(place);
  });
  place.replaceChildren(words.typed, ...links, discard);
  place.hidden = !links.length;
}
