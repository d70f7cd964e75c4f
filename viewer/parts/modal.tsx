import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

interface ModalProps {
  title: string;
  onClose: () => void;
  /** On Escape. It gives whether to stay open. */
  holds?: () => boolean;
  children: ComponentChildren;
}

/** The browser's own dialog, which traps the focus and gives it back. */
export function Modal({ title, onClose, holds, children }: ModalProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = dialog.current!;
    element.showModal();
    return () => element.close();
  }, []);
  return (
    <dialog
      ref={dialog}
      class="modal"
      aria-labelledby="modal-title"
      onCancel={(event) => holds?.() && event.preventDefault()}
      onClose={onClose}
    >
      <h2 id="modal-title">{title}</h2>
      {children}
    </dialog>
  );
}
