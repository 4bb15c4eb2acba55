import { Navigate, useLocation } from "react-router";
import { pathOfLink } from "./link";

/** Opens what a link from MLflow's client names. */
export function FollowLink() {
  const path = pathOfLink(useLocation().hash);
  return path && <Navigate to={path} replace />;
}
