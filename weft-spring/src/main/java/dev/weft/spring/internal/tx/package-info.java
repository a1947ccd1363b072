/** Transactions around suspending code, and the guard that keeps a child task from writing outside its parent's. */
@NullMarked
package dev.weft.spring.internal.tx;

import org.jspecify.annotations.NullMarked;
