/** What a Spring application calls: {@link dev.weft.spring.Reactive} for Reactor, and {@link dev.weft.spring.Transactions}. */
@NullMarked
package dev.weft.spring;

import org.jspecify.annotations.NullMarked;
