/** SiYuan takes the labels of commands, menus and slash rows as HTML. */
export function escapeHTML(text: string): string {
  return text.replace(/[&<>"']/g, (sign: string) => `&#${sign.charCodeAt(0)};`);
}

export const ICON = "iconCopilotSkills";
