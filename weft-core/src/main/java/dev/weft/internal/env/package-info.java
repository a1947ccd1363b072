/** Time, timers and chance: everything that a simulation replaces. */
@NullMarked
package dev.weft.internal.env;

import org.jspecify.annotations.NullMarked;
