/**
 * Closes the generator of a loop that is left early, and shields a suspending {@code close()}.
 */
@NullMarked
package dev.weft.compiler.weave.resource;

import org.jspecify.annotations.NullMarked;
