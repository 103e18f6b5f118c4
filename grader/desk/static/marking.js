// The marking form's conveniences. The server reads and checks the same values again.

const itemsOf = (form) => [...form.querySelectorAll("[name=item]")];
const sum = (items) => Number(items.reduce((total, item) => total + Number(item.dataset.points), 0).toFixed(9));
const numberIn = (field) => Number(field.value.normalize("NFKC").replace(",", ".").replace("−", "-"));

export function showTotal(form) {
  const { points, extra } = form.elements;
  const ticked = itemsOf(form).filter((item) => item.checked);
  const output = form.querySelector("#total");
  let total = points.value.trim() ? numberIn(points) : Number(form.dataset.start);
  if (ticked.length) total = Math.max(total + sum(ticked), 0);
  else if (!points.value.trim()) total = output.dataset.auto ? Number(output.dataset.auto) : null;
  const shown = total + numberIn(extra);
  output.value = total === null ? "–" : Number.isNaN(shown) ? "?" : Number(shown.toFixed(2));
  output.classList.toggle("wrong", Number.isNaN(shown) || total < 0 || total > Number(form.dataset.most) + 1e-9);
}

// Full marks are every item that gives points, if those add up to them.
export function give(form, what) {
  const earning = itemsOf(form).filter((item) => item.dataset.points > 0);
  const most = Number(form.dataset.most);
  const byItems = what === "full" && earning.length > 0 && sum(earning) === most;
  itemsOf(form).forEach((item) => { item.checked = byItems && earning.includes(item); });
  form.elements.points.value = byItems && !Number(form.dataset.start) ? "" : byItems ? 0 : what === "full" ? most : 0;
}

export function reuse(form, text) {
  const box = form.elements.comment;
  const lines = `\n${box.value}\n`;
  box.value = lines.includes(`\n${text}\n`) ? lines.replace(`\n${text}\n`, "\n").trim() : `${box.value}\n${text}`.trim();
}
