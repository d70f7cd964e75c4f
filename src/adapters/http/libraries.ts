export { createAdaptorServer } from "@hono/node-server";
export { Hono } from "hono";
export { getCookie, setCookie } from "hono/cookie";
export { streamSSE } from "hono/streaming";
export { getMimeType } from "hono/utils/mime";
export { createRemoteJWKSet, errors as joseErrors, type JWTVerifyGetKey, jwtVerify } from "jose";
export { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
export { RateLimiterMemory, RateLimiterRes } from "rate-limiter-flexible";
