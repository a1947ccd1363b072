package dev.weft.net.internal.http;

import io.netty.handler.codec.http.HttpRequest;
import java.net.InetSocketAddress;

/** The parts of a request that has passed the {@link RequestRules}. Its body is still to be read. */
public record RequestData(HttpRequest head, RequestTarget target, RequestBody body, InetSocketAddress remoteAddress) {}
