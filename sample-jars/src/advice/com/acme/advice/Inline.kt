package com.acme.advice

/** A call of an inline function, before and after it moves. */
class Inline {
    object Before {
        fun run(names: List<String>, least: Int): String {
            val shortest = maxOf(least, 1) + names.size / 100
            val long = names.filter { it.length >= shortest }
            return long.size.toString() + " of " + names.size + " have " + shortest + " letters"
        }
    }

    object After {
        fun run(names: List<String>, least: Int): String {
            val shortest = maxOf(least, 1) + names.size / 100
            val long = atLeast(names, shortest)
            return long.size.toString() + " of " + names.size + " have " + shortest + " letters"
        }

        private fun atLeast(names: List<String>, shortest: Int) = names.filter { it.length >= shortest }
    }
}

fun asserted(a: Int, b: Int): Int {
    assert(a > 0 && a < b && b % a == 0) { "bad $a and $b" }
    return b / a
}

suspend fun resumed(next: suspend () -> Int) = next() + next()
