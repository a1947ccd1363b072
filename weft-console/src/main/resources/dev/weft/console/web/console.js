// Dialogs, keys and live updates. The server renders all markup; text that comes from elsewhere is set as textContent.
'use strict';

const one = selector => document.querySelector(selector);
const all = selector => [...document.querySelectorAll(selector)];

// Actions. A form that is refused stays open with its message, so that nothing typed is lost.

document.addEventListener('click', event => {
  const opener = event.target.closest('[data-opens]');
  if (opener) document.getElementById(opener.dataset.opens).showModal();
  event.target.closest('[data-closes]')?.closest('dialog').close();
});

document.addEventListener('submit', async event => {
  const form = event.target;
  if (form.method !== 'post') return;
  event.preventDefault();
  const button = form.querySelector('button:not([type])');
  if (button.disabled) return;
  const message = form.querySelector('.error') ?? one('#notice');
  button.disabled = true;
  try {
    const response = await fetch(form.action, { method: 'POST', body: new URLSearchParams(new FormData(form)) });
    const text = await response.text();
    if (response.ok) {
      sessionStorage.setItem('notice', text);
      form.closest('dialog')?.close();
      location.assign(response.headers.get('Location'));
    } else {
      message.textContent = text;
    }
  } catch {
    message.textContent = 'The console did not answer, so this may or may not have been done.';
  } finally {
    button.disabled = false;
  }
});

one('#notice').textContent = sessionStorage.getItem('notice');
sessionStorage.removeItem('notice');

// Keys. An element names its own key in data-key.

document.addEventListener('keydown', event => {
  const typing = event.target.matches('input:not([type=checkbox]), textarea, select');
  const command = event.metaKey || (event.ctrlKey && !event.getModifierState('AltGraph'));
  if (one('dialog[open]')) {
    if (event.key === 'Enter' && command && typing) event.target.form.requestSubmit();
  } else if (typing) {
    if (event.key === 'Escape') {
      event.preventDefault();
      event.target.blur();
    }
  } else if (!command && !(event.altKey && /^[a-z]$/.test(event.key)) && press(event.key)) {
    event.preventDefault();
  }
});

function press(key) {
  if (key === 'j' || key === 'k') {
    const rows = all('[data-row]');
    const current = rows.findIndex(row => row.closest('tr').contains(document.activeElement));
    rows[Math.max(0, current + (key === 'j' ? 1 : -1))]?.focus();
    return true;
  }
  const target = all('[data-key]').find(element => element.dataset.key === key);
  target?.focus();
  if (target?.type === 'search') target.select();
  else target?.click();
  return target !== undefined;
}

// Live updates. The page is fetched again, and each region marked data-live is replaced if it has changed.

const live = one('#live');
live.checked = sessionStorage.getItem('paused') !== 'true';
live.addEventListener('change', () => sessionStorage.setItem('paused', !live.checked));

async function refresh() {
  const response = await fetch(location.href);
  const page = new DOMParser().parseFromString(await response.text(), 'text/html');
  if (!response.ok) throw new Error(page.getElementById('problem')?.textContent ?? response.statusText);
  if (!isWatched()) return;
  for (const region of all('[data-live]')) {
    const next = page.getElementById(region.id);
    if (!next.isEqualNode(region) && !isInUse(region)) replaceKeepingFocus(region, next);
  }
}

function isWatched() {
  return live.checked && !document.hidden && !one('dialog[open]');
}

// Replacing a region would lose a selection in it, or a click that has begun.
function isInUse(region) {
  return region.matches(':active') || (!getSelection().isCollapsed && getSelection().containsNode(region, true));
}

function replaceKeepingFocus(region, next) {
  const identity = element => element.getAttribute('href') ?? element.dataset.opens ?? element.id;
  const focused = region.contains(document.activeElement) ? identity(document.activeElement) : null;
  region.replaceWith(next);
  if (focused) [...next.querySelectorAll('*')].find(each => identity(each) === focused)?.focus({ preventScroll: true });
}

// A page that is slow to make, such as a search of a million runs, is asked for less often.
async function keepFresh() {
  const start = performance.now();
  if (isWatched()) {
    try {
      await refresh();
      one('#offline').textContent = '';
    } catch (failure) {
      const reason = failure instanceof TypeError ? 'The console does not answer.' : failure.message;
      one('#offline').textContent = `This page is out of date. ${reason}`;
    }
  }
  setTimeout(keepFresh, Math.min(60000, Math.max(2000, 20 * (performance.now() - start))));
}

if (one('[data-live]')) setTimeout(keepFresh, 1000);
