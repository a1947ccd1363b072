/** A web console for durable runs, which an application starts with {@link dev.weft.console.RunConsole}. */
@NullMarked
package dev.weft.console;

import org.jspecify.annotations.NullMarked;
