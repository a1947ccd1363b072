/** Reads runs into records for the templates, which escape all that they print. */
@NullMarked
package dev.weft.console.pages;

import org.jspecify.annotations.NullMarked;
