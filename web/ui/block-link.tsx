import type { ComponentChildren, VNode } from "preact";

declare global {
  interface Window {
    /** SiYuan's own, on the desktop and on phones. */
    openFileByURL(url: string): boolean;
  }
}

interface BlockLinkProps {
  /** Without one, the words are no link. */
  id: string | undefined;
  title?: string;
  tabIndex?: number;
  children: ComponentChildren;
}

/** Opens a block or a note in SiYuan. */
export function BlockLink({ id, children, ...attributes }: BlockLinkProps): VNode {
  if (!id) return <span title={attributes.title}>{children}</span>;
  return (
    <a class="copilot-link" href={`siyuan://blocks/${id}`} onClick={open} {...attributes}>
      {children}
    </a>
  );
}

function open(event: MouseEvent): void {
  event.preventDefault();
  const link = event.currentTarget as HTMLAnchorElement;
  link.closest("dialog")?.close();
  window.openFileByURL(link.href);
}
