export * as oauth from "openid-client";
