import clsx from "clsx";
import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";
import { Link, type LinkProps } from "react-router";
import styles from "./Button.module.css";

interface Look {
  variant?: "primary" | "quiet" | "danger";
  icon?: LucideIcon;
}

const classOf = (variant: Look["variant"]) => clsx(styles.button, variant && styles[variant]);

type ButtonProps = Look & ComponentProps<"button"> & { busy?: boolean };

export function Button({ variant, icon: Icon, busy = false, disabled = false, children, ...rest }: ButtonProps) {
  return (
    <button type="button" className={classOf(variant)} disabled={disabled || busy} {...rest}>
      {busy ? <LoaderCircle className="spin" /> : Icon && <Icon />}
      {children}
    </button>
  );
}

export function IconButton({ label, ...rest }: ButtonProps & { label: string }) {
  return <Button variant="quiet" aria-label={label} title={label} {...rest} />;
}

export function LinkButton({ variant, icon: Icon, children, ...rest }: Look & LinkProps) {
  return (
    <Link className={classOf(variant)} {...rest}>
      {Icon && <Icon />}
      {children}
    </Link>
  );
}
