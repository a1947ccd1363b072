/** Rewrites class files; {@link dev.weft.compiler.weave.Weaver} lists the stages. */
@NullMarked
package dev.weft.compiler.weave;

import org.jspecify.annotations.NullMarked;
