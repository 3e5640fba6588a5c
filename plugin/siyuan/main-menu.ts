/** On a phone, the main menu fills the screen, and stays open when a plugin's row is tapped. */
export function closeMainMenu(): void {
  document.querySelector<HTMLElement>("#menu[style*=translate] .b3-menu__title")?.click();
}
