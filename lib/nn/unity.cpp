// This folder's sources, which are compiled as one.
#include "nn/channel_norm.cpp"
#include "nn/clip.cpp"
#include "nn/initialize.cpp"
#include "nn/loss.cpp"
#include "nn/methods.cpp"
#include "nn/optimizer.cpp"
#include "nn/random_state.cpp"
#include "nn/rotary.cpp"
