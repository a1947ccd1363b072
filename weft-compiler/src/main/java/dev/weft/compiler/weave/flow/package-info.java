/** Analyses of one method: control flow, liveness, types, loops and tail calls. None of them changes the method. */
@NullMarked
package dev.weft.compiler.weave.flow;

import org.jspecify.annotations.NullMarked;
