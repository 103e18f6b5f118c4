// Fills in a score when it is ready. The rest of the page stays, with whatever is typed or chosen there.

async function look(wait) {
  const pending = document.querySelectorAll("[data-pending]");
  if (!pending.length) return;
  await new Promise((done) => setTimeout(done, wait));
  const response = await fetch(location.href).catch(() => null);
  const page = new DOMParser().parseFromString(response?.ok ? await response.text() : "", "text/html");
  for (const old of pending) {
    const now = page.getElementById(old.id);
    if (!now || "pending" in now.dataset) continue;
    old.replaceChildren(...now.childNodes);
    delete old.dataset.pending;
  }
  look(Math.min(wait * 1.5, 15_000));
}

look(700);
