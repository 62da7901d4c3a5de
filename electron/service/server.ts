/** The service on loopback, for a browser. */
import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { Hono } from 'hono';
import { getCookie, setCookie } from 'hono/cookie';
import { InputError, messageOf } from '#shared/errors';
import { codeOf } from '../files/errors';
import type { Service } from './service';

/** Any port, as a tunnel may have another than ours. */
const LOOPBACK = /^(?:127\.0\.0\.1|localhost|\[::1\])(?::(\d+))?$/;

const digest = (text: string): Buffer => createHash('sha256').update(text).digest();

function guarded(service: Service, token: string): Hono {
  const isToken = (given = '') => timingSafeEqual(digest(given), digest(token));
  return new Hono().all('*', async (context) => {
    const { req } = context;
    const refuse = (message: string, status: 401 | 403) => context.json({ message }, status);
    const [host = '', origin] = [req.header('host'), req.header('origin')];
    const loopback = LOOPBACK.exec(host);
    if (!loopback) return refuse('PosePin answers only at 127.0.0.1 or localhost', 403);
    if (origin !== undefined && origin !== `http://${host}`) return refuse('PosePin does not answer other sites', 403);

    // Cookies do not tell ports apart, so each server has its own name, and pages on other ports are turned away.
    const cookie = `posepin-${loopback[1] ?? 80}`;
    const fromOwnPage = ['same-origin', 'none', undefined].includes(req.header('sec-fetch-site'));
    const inAddress = isToken(req.query('token'));
    if (!inAddress && !(fromOwnPage && isToken(getCookie(context, cookie)))) {
      return refuse('Open the whole address that PosePin printed, with its token', 401);
    }
    context.res = await service.fetch(req.raw);
    if (inAddress) setCookie(context, cookie, token, { httpOnly: true, sameSite: 'Strict' });
    return context.res;
  });
}

/** Port 0 takes any free one. */
export async function listen(service: Service, port: number): Promise<{ address: string; close(): void }> {
  const token = randomBytes(24).toString('base64url');
  const server = createServer(getRequestListener(guarded(service, token).fetch, { overrideGlobalObjects: false }));
  await once(server.listen(port, '127.0.0.1'), 'listening').catch((error) => {
    throw new InputError(
      codeOf(error) === 'EADDRINUSE' ? `Port ${port} is taken. Choose another with --port.` : messageOf(error),
    );
  });
  return {
    address: `http://127.0.0.1:${(server.address() as AddressInfo).port}/?token=${token}`,
    close: () => server.close().closeAllConnections(),
  };
}
