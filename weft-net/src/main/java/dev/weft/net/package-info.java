/**
 * Network and file I/O as straight-line coroutines. Start at {@link dev.weft.net.Network} for TCP, {@link
 * dev.weft.net.HttpServer} for HTTP and {@link dev.weft.net.AsyncFile} for files.
 *
 * <p>Data crosses this API as byte arrays. One that is returned is the caller's, and there is nothing to release.
 */
@NullMarked
package dev.weft.net;

import org.jspecify.annotations.NullMarked;
