/** A small shop on WebFlux: a fan-out with timeouts, a transaction, a stream and a durable order. */
@NullMarked
package dev.weft.shop;

import org.jspecify.annotations.NullMarked;
