/** Coroutines that outlive their process: {@link dev.weft.durable.Snapshots} as bytes, and an engine for runs in SQL. */
@NullMarked
package dev.weft.durable;

import org.jspecify.annotations.NullMarked;
