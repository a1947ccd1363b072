/**
 * Marks lambdas by what their code never does, so that Weft can run them more cheaply: as plain code if they never suspend,
 * and with no task of their own if they can hold nobody up.
 */
@NullMarked
package dev.weft.compiler.weave.plain;

import org.jspecify.annotations.NullMarked;
