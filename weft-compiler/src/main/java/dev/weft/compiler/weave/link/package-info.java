/** Decides which calls suspend, and how the strand gets from a caller to the body of its callee. */
@NullMarked
package dev.weft.compiler.weave.link;

import org.jspecify.annotations.NullMarked;
