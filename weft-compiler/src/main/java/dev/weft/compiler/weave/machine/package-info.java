/** Plans the frame of a method, and then emits the state machine that saves and restores it. */
@NullMarked
package dev.weft.compiler.weave.machine;

import org.jspecify.annotations.NullMarked;
