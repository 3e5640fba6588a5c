/** The folder of the plugin's storage that holds unfinished batches. */
export const BATCH_FOLDER = "batches";
