// Only the browser knows where the site is, so it completes the addresses in the install lines.

document.addEventListener("DOMContentLoaded", () => {
  for (const part of document.querySelectorAll("[data-address]")) {
    part.textContent = new URL(part.getAttribute("data-address") ?? "", location.href).href;
  }
});
