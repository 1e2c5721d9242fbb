"""Every threshold of hearing, each with its reason.

Times are in frames of 10 ms. Levels and their ratios are amplitudes, so twice is 6 dB. A share is a part of
the recogniser's vote.
"""

# Finding a voice. These three are Silero's probabilities.
ONSET = 0.25  # low, because a short "no" never gets far above it
VOICED = 0.2  # a little lower again, so that a voice does not flicker
CLEAR_VOICE = 0.45  # below this the sound may be a cough or a dish
FAINTEST = 0.001  # a whisper across the room is still above this level
SILENT = 0.0007  # no voice is this faint, so Silero can rest
REST_AFTER = 30  # longer than any gap inside a word
FAINT_ROOM = 0.01  # paused or asleep, it rests in a hum under this level; on the road that lost wake words
DOZE_AFTER = 100  # of that sound, so that a rest saves more than waking from it costs
STIRS = 2.2  # times its quietest moment: a fan's swell stays under this, and a voice does not
STALE_AFTER = 400  # left running in steady noise, Silero drifts until it misses half of all short words
SPEECH_BAND = (300, 7000)  # in Hz: above a car's rumble, and high enough for an "s"
LATE = 25  # Silero may notice a voice this late

# Telling a player from the room.
LATELY = 400  # long enough to span a reader's pause, and soon over once the radio is off
MINUTE = 6000  # a programme's loudest moments come round within this
LEAST_BACKGROUND = 20  # less than this says nothing about the room
DIN_QUANTILE = 0.92  # the room's loud moments, but not one dropped spoon
FLOOR_QUANTILE = 0.25  # what is left between the words
STANDS_OUT = 1.7  # times the din; a radio's own stresses seldom reach it
LIVELY = 1.8  # times the floor: steady noise never has a din so far above it
TALKING = 0.45  # of that time with a voice in it; Silero takes less than this of music for one
GAPS_QUANTILE, OVER_ITS_GAPS = 0.1, 5.0  # words have gaps this deep, and a crowd's murmur has none
BUSY = 0.15  # of the minute; with more talk than this, something is on in the room
DISTANT = 0.35  # of the players' level: brothers and sisters differ by less, and a radio by more
HEADROOM = 1.15  # times the room's loudest moment so far, which it may yet outdo
LOUDEST_DIN = 2.6  # times the din: talk gets no louder, so anything more was a bang
PLAINLY = 1.3  # times what it took to stand out: less may be one loud syllable of the radio's
ONE_VOICE = 3.5  # times the floor: a crowd's gaps are shallower, and it has no surprises
OVER_TALK = 3.0  # times its din: a reader's loudest syllable stays under this, and a child beside it does not
LIKE_A_PLAYER = 0.6  # of the quietest player's level: one child varies by this much
PLAYERS_KEPT = 8  # replies; enough to include the quietest player
TAKES_OVER = 1.8  # times all before it: a player speaks into talk that was there first
TAKES_OVER_A_PLAYER = 3.2  # more, where the first voice came out of quiet, than one stressed word gains
TAKE_OVER_AFTER = 60  # any sooner, it is one word swelling
SHORT_REPLY = 130  # a word or two, which is never counted as the room's own talk
LONGEST_TRY = 170  # a slow "I think it's the wug"; anything longer that was not understood is talk
LONGEST_ASIDE = 250  # a voice that does not stand out is heard only if it is over by then
OVER_THE_FLOOR = 4.0  # and if it is this far over the floor, as no voice in a crowd is
HOLDS = 1.2  # times the din: anything fainter does not keep an utterance open
RESUMES = 0.45  # of the loudest moment: after a gap, only a voice like the first goes on with it
SOFT_SYLLABLE = 30  # under music or a crowd, a word may go on for this long, and no longer
GAP = 6  # shorter dips are inside a word
FADED = 0.02  # of the loudest moment: the rest is the room's echo

# Preparing the sound.
LEAD_IN = 45  # the recogniser needs to hear the room first
KEPT_PAUSE = 35  # a longer silence only costs time to decode
MARGIN_BEFORE, MARGIN_AFTER = 8, 8  # soft consonants lie this far outside a word's loud part
STEADY = 2.0  # times the floor: a louder frame is a clatter or a word, and must not be subtracted
CLOUDED = 0.05  # of the loudest moment: with such a din the recogniser begins to miss words
NOISY = 0.1  # of the loudest moment: such a floor hides the soft parts of a word
AUDIBLE_NOISE = 0.05  # below this, filtering does more harm than good
# The filter takes the room to be so many times its mean power, and turns it down no further than this.
CUT_IN_NOISE = 1.0, 0.2  # deeper cuts leave artefacts that harm the recogniser more than the noise did
CUT_IN_TALK = 3.0, 0.1  # another voice harms it more than artefacts do
CUT_BESIDE_WORDS = 10.0, 0.03  # there the room's own words must not be made out at all
SMOOTHING = 0.9  # of the filter from frame to frame; with less, it twitters
BEST_LEVEL = 0.2  # the model does not normalise loudness, and hears faint speech worse
MOST_GAIN = 10.0  # beyond this it is the microphone's hiss that is raised
OUTGROWN = 3.0  # times the best level, at which decoding starts again with less gain
NARROW = 0.04  # the band over 4.4 kHz against that under 3.4 kHz; no voice or room falls so steeply
WIDENING = 0.4  # of the highest band that is left: about what a voice has above it

# Ending a turn.
GLANCE, GLANCE_IN_NOISE = 9, 18  # the gap inside "tractor"; noise hides a word's soft ends
RECONSIDER = 25  # by now a second opinion is worth its cost
PAUSE = 45  # longer than the gaps between a child's words
THINKING = 260  # after "I think it's the", a child may well take this long
SETTLE = 20  # decoding starts this late, when the voice's loudness is known
RESUMED = 8  # less voice than this after an early verdict is only the release of a last consonant
WENT_ON = 40  # more voice than this is more than the rest of a word
BATCH = 10  # each call into Vosk has a cost of its own
GLANCE_BUDGET = 450  # a wasted glance means decoding again, so a long speech gets only so many
LONG, LONGEST = 700, 1000  # endless talk is cut at the next gap, or failing that anywhere

# Decoding.
ALTERNATIVES = 30  # transcripts; further ones have no share to speak of
SLOWED, SLOWED_FURTHER = 0.95, 0.88  # the model learnt from adults, and a slowed child is nearer to them
ADAPTED_BY = 200  # in a longer utterance the model adapts to the speaker as it goes

# Counting the vote.
TEMPERATURE = 2.0  # the model is far surer of itself than it should be
SECOND_SAY = 0.6  # the second opinion knows the speaker better
NOTHING_SAID = -4.0  # added to the score of an empty transcript, since Silero heard a voice
NEAREST_SAY = 0.7  # of a word's needed share, for a pass with no decoys: asked back, but never taken alone
NEAREST_LEAST = 0.3  # if the answers get less of that pass than this, the word was near none of them
SHORT = 2  # words: an answer and its "the"
TALK = 2  # strange words; a reply can have one by mishearing
RAMBLING = 5  # strange words, among which the recogniser finds an answer by chance
SPEECH = 12  # words; no child wraps an answer in so many
DOUBTFUL = 0.2  # the worth of a vote for an answer in a jumble: it can tip the balance, and never suffice
MID_SENTENCE = 1 / 3  # and less again where the sentence goes on after the answer
COMMAND_STANDING = 1 / 3  # where a word could be either, an answer beats any command but "stop"
OFF_LIST = 6.0  # a thing that is not on offer may be this much likelier, and still be no rival

# The shares that are needed.
WORD = {"free": 0.03, "normal": 0.05, "costly": 0.06}  # small, as a lone word has hundreds of decoys
SMEARED = 3.0  # times that where the recogniser's first thought was no word: half of such votes are wrong
LEAD = 2.3  # times the share of the nearest rival, or it is a toss-up
PHRASE = 0.35  # a whole phrase has few ways to be misheard, so it should get much of the vote
TWO_WORDS = 0.55  # an answer after one strange word is often the end of a longer word
ONE_WORD_COMMAND = 0.6  # there are so many commands that one resembles any mumble
STOP = 0.3  # stopping by mistake costs less than talking on
MUFFLED_STOP = 0.13  # in poor sound its "s" is lost, and it shares the vote with "top" and "dog"
AMID_TALK = 0.2  # for a voice that did not stand out, which may be the radio's
WAKE = 0.7  # asleep, it hears a whole day's talk
STRICTER = 0.15  # added for all but plain answers and "stop", where a radio or passengers may be talking
ASK_WORD = 0.01  # a lone word is nearly always meant for the host
ASK_AMID_TALK = 0.05  # but less often where others are talking
ASK_SENTENCE = 0.12  # a sentence seldom is
ASK_STOP = 0.08  # a "stop" that is let go is worse than a needless question
ASK_COMMAND = 0.2  # nor is a mumble a command
MOST = 0.6  # a clear majority
PROMISE = 0.05  # talk is dear to hear twice, so it must show this much of a reply
CERTAIN, CERTAIN_IN_TALK = 0.7, 0.9  # above these a second opinion changes nothing

# Learning a player's words.
EXAMPLES_KEPT = 3  # of each word, the latest: a voice changes as a child tires
LONGEST_EXAMPLE = 160  # anything longer is more than one word
SHORTEST_EXAMPLE = 8  # anything shorter is a click
STRONG = 0.1  # of the loudest moment: a word is cut out at this level, which leaves the room's echo behind
IMPRINT_MARGIN = 48  # of hiss on either side, so that each part of the word passes the network's middle
IMPRINT_HISS = 0.002  # 40 dB under the word, which hides the differences between quiet rooms
LOUDNESS_SAY = 0.3  # against the spectrum's shape, which it would otherwise swamp
ALIKE = 0.46  # the distance at which two sounds are as likely one word as two
ALIKE_SCALE = 0.035  # each step nearer than that makes it e times likelier
MOST_UNLIKE = -1.0  # an example may have been a poor one, so it counts little against its word
MOST_ALIKE = 6.0  # enough to outvote a confident recogniser, for a player's own sound
UNHEARD = 0.002  # the share of a word that the recogniser did not list
UNHEARD_OWN = 0.2  # shared among a player's own sounds, which it could not have listed
