/**
 * The HTTP/1.1 server. {@code HttpSessions} accepts connections, and each {@code HttpSession} decodes a request, checks
 * it, passes it to the {@code Application}, and sends the response. It uses the other internal packages, and nothing of
 * the public API.
 */
@NullMarked
package dev.weft.net.internal.http;

import org.jspecify.annotations.NullMarked;
