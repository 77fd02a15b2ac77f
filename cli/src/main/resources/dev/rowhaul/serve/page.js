// Keeps the page current and searches as you type. The server renders everything, and the page works without this.
"use strict";

let newest = 0;

async function renew() {
  const mine = ++newest;
  let page = null;
  try {
    // Built from its parts, since fetch refuses a URL with a password in it.
    const response = await fetch(location.origin + location.pathname + location.search);
    page = new DOMParser().parseFromString(await response.text(), "text/html");
  } catch {
    // Shown by the banner.
  }
  if (mine !== newest) return;
  document.getElementById("offline").hidden = page !== null;
  if (page === null) return;
  const parts = [...document.querySelectorAll(".live")];
  if (parts.some((part) => page.getElementById(part.id) === null)) return location.reload();
  parts.forEach((part) => part.replaceWith(page.getElementById(part.id)));
  document.title = page.title;
}

const form = document.querySelector("form");
let typing;
form?.addEventListener("input", () => {
  history.replaceState(null, "", "?" + new URLSearchParams(new FormData(form)));
  clearTimeout(typing);
  typing = setTimeout(renew, 120);
});

// Not while somebody is copying an error, or moving through the links by keyboard.
setInterval(() => {
  if (!document.hidden && getSelection().isCollapsed && !document.querySelector(".live :focus-visible")) renew();
}, 10000);
