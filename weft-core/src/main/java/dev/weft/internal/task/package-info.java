/**
 * Tasks and the scopes that own them, with promises and worker pools. Start at {@code TaskJob} and {@code ScopeState}.
 */
@NullMarked
package dev.weft.internal.task;

import org.jspecify.annotations.NullMarked;
