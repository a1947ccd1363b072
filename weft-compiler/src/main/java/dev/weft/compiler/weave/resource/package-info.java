/** Closes generators that a loop owns, shields a suspending {@code close()}, and marks generators that nothing shares. */
@NullMarked
package dev.weft.compiler.weave.resource;

import org.jspecify.annotations.NullMarked;
